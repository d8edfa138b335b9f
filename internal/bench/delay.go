//go:build linux

package main

import (
	"context"
	"net"
	"slices"
	"time"
)

// delayedPort relays to a loopback port, with half of the round trip added each way.
func delayedPort(ctx context.Context, port string, roundTrip time.Duration) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			browser, err := new(net.Dialer).DialContext(ctx, "tcp", "127.0.0.1:"+port)
			if err != nil {
				_ = client.Close()
				continue
			}
			go relay(client, browser, roundTrip/2)
			go relay(browser, client, roundTrip/2)
		}
	}()
	_, relayPort, err := net.SplitHostPort(listener.Addr().String())
	return relayPort, err
}

func relay(from, to net.Conn, delay time.Duration) {
	type packet struct {
		data []byte
		due  time.Time
	}
	packets := make(chan packet, 1<<14)
	go func() {
		defer close(packets)
		for buffer := make([]byte, 256<<10); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			packets <- packet{slices.Clone(buffer[:n]), time.Now().Add(delay)}
		}
	}()
	for p := range packets {
		<-time.After(time.Until(p.due))
		_, _ = to.Write(p.data)
	}
	_ = to.Close()
}
