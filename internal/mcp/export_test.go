package mcp

// ReconnectLimit lets a test see a client's end without the wait.
var ReconnectLimit = &reconnectLimit
