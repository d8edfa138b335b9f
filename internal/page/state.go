package page

import (
	"reflect"
	"sync"
)

// states lets other packages keep their own data with a context or a tab.
type states struct{ byType sync.Map }

func (s *states) holder() *states { return s }

// Holder is a *Context or a *Tab.
type Holder interface{ holder() *states }

// State returns the holder's one T, which starts as the zero value and ends with the holder.
// T guards its own fields.
func State[T any](h Holder) *T {
	value, found := h.holder().byType.Load(reflect.TypeFor[T]())
	if !found {
		value, _ = h.holder().byType.LoadOrStore(reflect.TypeFor[T](), new(T))
	}
	return value.(*T)
}
