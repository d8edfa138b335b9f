package actions

func networkOperations() []*Operation {
	return []*Operation{}
}
