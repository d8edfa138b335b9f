package actions

func networkOperations() []*Operation {
	return []*Operation{
		consoleOp().operation(), networkOp().operation(), routeOp().operation(), unrouteOp().operation(),
		uploadOp().operation(), downloadOp().operation(),
	}
}
