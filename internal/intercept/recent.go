package intercept

import "sync"

// recent is a set that forgets its oldest members.
type recent struct {
	mu       sync.Mutex // guards the rest
	new, old map[string]bool
}

func (s *recent) add(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.new == nil || len(s.new) >= 1024 {
		s.new, s.old = map[string]bool{}, s.new
	}
	s.new[id] = true
}

func (s *recent) has(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.new[id] || s.old[id]
}
