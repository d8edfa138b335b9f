package actions

func modelOperations() []*Operation {
	return []*Operation{}
}
