package actions

func reviewOperations() []*Operation {
	return []*Operation{auditOp().operation(), diffOp().operation(), lighthouseOp().operation()}
}
