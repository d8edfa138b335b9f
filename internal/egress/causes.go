package egress

// mostCauses bounds the failures that are remembered until the browser reports them.
const mostCauses = 1024

// Blame remembers why a request fails, as the browser can be told only that it does.
// The key is its URL, or its host and port where only those are known. A nil cause forgets.
func (g *Gate) Blame(key string, cause error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	key = urlKey(key)
	if cause == nil {
		delete(g.causes, key)
		return
	}
	for other := range g.causes {
		if len(g.causes) < mostCauses {
			break
		}
		delete(g.causes, other)
	}
	g.causes[key] = cause
}

// Cause returns why the gate last failed a request for a URL, or nil.
func (g *Gate) Cause(address string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if cause := g.causes[urlKey(address)]; cause != nil {
		return cause
	}
	host, _ := HostOf(address)
	return g.causes[host.String()]
}
