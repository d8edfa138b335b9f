package daemon

import (
	"reflect"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// start makes the session, from the record of a lost one where there is one. It runs under mu.
func (s *server) start(request Request) {
	lost, found := s.place.readRecord()
	if !found {
		s.env, s.session = request.Env, actions.New(request.Env.With(request.Flags))
		return
	}
	s.env = lost.Env
	lost.Config = lost.Config.With(s.named(request))
	s.session = actions.Recall(lost.Memory)
}

// named returns the settings that a command means: its flags, and what has changed in the environment.
// A variable that stays as it was must not undo an earlier command's flag.
func (s *server) named(request Request) actions.Config {
	changed := request.Env
	for _, field := range actions.ConfigFields() {
		if reflect.DeepEqual(field.Value(&changed).Interface(), field.Value(&s.env).Interface()) {
			field.Value(&changed).SetZero()
		}
	}
	return changed.With(request.Flags)
}

// follow applies a command's rules to the session, and refuses any other change. It runs under mu.
func (s *server) follow(request Request) error {
	current := s.session.Memory().Config
	wanted := current.With(s.named(request))
	newRules := false
	for _, field := range actions.ConfigFields() {
		switch {
		case field.Flag == "" || reflect.DeepEqual(field.Value(&wanted).Interface(), field.Value(&current).Interface()):
		case field.Name == "allow" || field.Name == "deny":
			newRules = true
		case field.Name == "network" && wanted.Network == "auto" && current.Network == "":
		default:
			return fault.New(fault.SessionMismatch, "the session %q was started with another --%s, and keeps it", s.place.Name, field.Flag).
				WithHint("use another --session NAME, add --fresh to a command with a URL, or `close` this session first")
		}
	}
	if newRules {
		if err := s.session.SetRules(wanted.Allow, wanted.Deny); err != nil {
			return err
		}
	}
	s.env = request.Env
	return nil
}
