package actions

func reviewOperations() []*Operation {
	return []*Operation{}
}
