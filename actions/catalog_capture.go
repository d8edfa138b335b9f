package actions

func captureOperations() []*Operation {
	return []*Operation{
		screenshotOp().operation(), pdfOp().operation(),
		recordStartOp().operation(), recordStopOp().operation(), traceStartOp().operation(), traceStopOp().operation(),
	}
}
