package actions

func actOperations() []*Operation {
	return []*Operation{}
}
