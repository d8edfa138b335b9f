package actions

func captureOperations() []*Operation {
	return []*Operation{screenshotOp().operation()}
}
