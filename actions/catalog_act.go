package actions

func actOperations() []*Operation {
	return []*Operation{
		clickOp().operation(), fillOp().operation(), typeOp().operation(), formOp().operation(), selectOp().operation(),
		checkOp().operation(), uncheckOp().operation(), pressOp().operation(), hoverOp().operation(), dragOp().operation(),
		scrollOp().operation(), focusOp().operation(), blurOp().operation(), selectTextOp().operation(), waitOp().operation(),
		acceptDialogOp().operation(), dismissDialogOp().operation(),
		mouseMoveOp().operation(), mouseDownOp().operation(), mouseUpOp().operation(), mouseClickOp().operation(), mouseWheelOp().operation(),
		keyDownOp().operation(), keyUpOp().operation(), keyboardTypeOp().operation(), keyboardInsertOp().operation(),
	}
}
