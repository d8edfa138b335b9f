package mcp

// These let a test see a client's end, and a long call's progress, without the wait.
var (
	ReconnectLimit = &reconnectLimit
	Heartbeat      = &heartbeat
)
