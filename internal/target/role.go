package target

import (
	"slices"
	"strconv"
	"strings"
)

// role reads what follows role=, as in button[name="Save" i][pressed].
func (p *parser) role() Step {
	step := p.roleStep(p.word())
	for p.accept("[") {
		switch name := p.word(); name {
		case "name":
			step.Match = p.roleText()
		case "description":
			step.Description = p.roleText()
		case "include-hidden", "includeHidden":
			step.IncludeHidden = !p.accept("=") || p.boolean()
		default:
			value := "true"
			if p.accept("=") {
				value = p.wordOrString()
			}
			p.setState(&step, name, value)
		}
		p.expect("]")
	}
	return step
}

func (p *parser) roleStep(role string) Step {
	if role == "" {
		p.fail("the role is missing")
	}
	if role = strings.ToLower(role); role == "image" {
		role = "img"
	}
	return Step{Kind: ByRole, Value: role}
}

func (p *parser) wordOrString() string {
	if p.sees(quotes) {
		return p.quoted()
	}
	return p.word()
}

func (p *parser) roleText() *Match {
	match := &Match{Mode: Equals}
	switch {
	case p.accept("*"):
		match.Mode = Contains
	case p.accept("^"):
		match.Mode = Prefix
	case p.accept("$"):
		match.Mode = Suffix
	}
	p.expect("=")
	switch {
	case p.sees("/"):
		return p.regexp()
	case p.sees(quotes):
		match.Text = p.quoted()
		match.IgnoreCase = p.accept("i") || p.accept("I")
		_ = p.accept("s") || p.accept("S")
	default:
		match.Text = strings.TrimSpace(p.takeWhile(func(r rune) bool { return r != ']' }))
	}
	return match
}

func (p *parser) setState(step *Step, name, value string) {
	valid := value == "true" || value == "false"
	var roles string
	switch name {
	case "checked":
		valid = valid || value == "mixed"
		roles = "checkbox menuitemcheckbox menuitemradio option radio switch treeitem"
	case "pressed":
		valid = valid || value == "mixed"
		roles = "button"
	case "selected":
		roles = "columnheader gridcell option row rowheader tab treeitem"
	case "level":
		level, err := strconv.Atoi(value)
		valid, value = err == nil, strconv.Itoa(level)
		roles = "heading listitem row treeitem"
	case "disabled", "expanded":
	default:
		p.fail("a role has no option %q; it has name, description, checked, disabled, expanded, includeHidden, level, pressed and selected", name)
	}
	if !valid {
		p.fail("%s has a value of the wrong kind", name)
	}
	if roles != "" && !slices.Contains(strings.Fields(roles), step.Value) {
		p.fail("%s applies only to the roles %s", name, strings.ReplaceAll(roles, " ", ", "))
	}
	if step.States == nil {
		step.States = map[string]string{}
	}
	step.States[name] = value
}
