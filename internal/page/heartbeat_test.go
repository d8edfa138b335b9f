package page

import (
	"fmt"
	"testing"
	"time"
)

func TestWhichRepeatsAreHeartbeats(t *testing.T) {
	type exchange struct {
		url    string
		status int
		bytes  int64
	}
	const never = -1
	for name, c := range map[string]struct {
		gap      time.Duration
		nth      func(i int) exchange
		idleFrom int
	}{
		"the same answer":      {time.Second, func(int) exchange { return exchange{"/beat", 200, 9} }, 1},
		"a cache buster":       {time.Second, func(i int) exchange { return exchange{fmt.Sprint("/beat?_=", 1700000000000+i), 200, 9} }, 1},
		"a counter":            {time.Second, func(i int) exchange { return exchange{fmt.Sprint("/beat?n=", i), 200, 9} }, 4},
		"changing answers":     {time.Second, func(i int) exchange { return exchange{"/clock", 200, int64(i)} }, 6},
		"retries":              {time.Second, func(int) exchange { return exchange{"/data", 503, 9} }, 6},
		"pages of a list":      {time.Second, func(i int) exchange { return exchange{fmt.Sprint("/list?page=", i), 200, int64(i)} }, never},
		"a batch, all at once": {0, func(int) exchange { return exchange{"/item", 200, 9} }, never},
	} {
		var ps pulses
		idleFrom := never
		for i := 0; i < 20 && idleFrom == never; i++ {
			e := c.nth(i)
			if ps.began("GET", e.url, "", false, time.Unix(0, 0).Add(c.gap*time.Duration(i))).ended(e.status, e.bytes) {
				idleFrom = i
			}
		}
		if idleFrom != c.idleFrom {
			t.Errorf("%s: a heartbeat from request %d on, want %d", name, idleFrom, c.idleFrom)
		}
	}
}
