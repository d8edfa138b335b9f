package actions

func loginOperations() []*Operation {
	return []*Operation{}
}
