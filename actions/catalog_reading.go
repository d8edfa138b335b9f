package actions

func readingOperations() []*Operation {
	return []*Operation{}
}
