package actions

func readingOperations() []*Operation {
	return []*Operation{snapshotOp().operation(), textOp().operation(), getOp().operation()}
}
