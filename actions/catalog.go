package actions

import "slices"

// Catalog returns every operation, in the order of the help.
func Catalog() []*Operation {
	return slices.Concat(
		captureOperations(),
		readingOperations(),
		[]*Operation{domOp().operation(), evalOp().operation()},
		reviewOperations(),
		networkOperations(),
		[]*Operation{openOp().operation(), backOp().operation(), forwardOp().operation(), reloadOp().operation()},
		actOperations(),
		[]*Operation{
			tabsOp().operation(), tabNewOp().operation(), tabSelectOp().operation(), tabCloseOp().operation(),
			emulateOp().operation(), statusOp().operation(), closeOp().operation(),
		},
		loginOperations(),
		modelOperations(),
		[]*Operation{healthOp().operation(), presetsOp().operation(), skillOp().operation()},
	)
}

// Lookup returns the operation with that name or alias, or nil.
func Lookup(name string) *Operation {
	for _, op := range Catalog() {
		if op.Name == name || slices.Contains(op.Aliases, name) {
			return op
		}
	}
	return nil
}
