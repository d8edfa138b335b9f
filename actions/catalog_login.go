package actions

func loginOperations() []*Operation {
	return []*Operation{
		cookiesOp().operation(), cookiesSetOp().operation(), cookiesClearOp().operation(),
		stateSaveOp().operation(), stateLoadOp().operation(),
	}
}
