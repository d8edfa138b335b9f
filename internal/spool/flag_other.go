//go:build !windows

package spool

const deleteOnClose = 0
