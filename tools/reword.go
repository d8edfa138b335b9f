package tools

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vera-browser/vera-browser/actions"
)

// shellWords finds commands and flags, and also quotations, so that a page's own words are passed over.
var shellWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|\B--[a-z][a-z-]*(?: \d+\b)?|` + "`[a-z][^`\n]{0,60}`")
})

// reword turns the commands and flags that a remark names into the set's tools and fields.
func (c *call) reword(remark string) string {
	if start := firstChars(remark, maxRemarkChars); len(start) < len(remark) {
		remark = start + "…"
	}
	return c.inOwnWords(remark)
}

func (c *call) inOwnWords(text string) string {
	if !strings.Contains(text, "`") && !strings.Contains(text, "--") {
		return text
	}
	return shellWords().ReplaceAllStringFunc(text, func(phrase string) string {
		if phrase[0] != '`' {
			return asField(c.fields, phrase)
		}
		words := strings.Fields(strings.Trim(phrase, "`"))
		for count := min(2, len(words)); count > 0; count-- {
			command := strings.Join(words[:count], " ")
			ours, op := c.box.set.commands[command], actions.Lookup(command)
			if ours == "" || op == nil {
				continue
			}
			given := shellWords().ReplaceAllStringFunc(strings.Join(words[count:], " "), func(flag string) string { return asField(op.Fields(), flag) })
			return "`" + strings.TrimSpace(ours+" "+given) + "`"
		}
		return phrase
	})
}

// asField turns --max-chars 0 into "maxChars":0. It leaves any other phrase as it is.
func asField(fields []actions.Field, phrase string) string {
	flag, number, _ := strings.Cut(phrase, " ")
	if i := slices.IndexFunc(fields, func(f actions.Field) bool { return "--"+f.Flag == flag && !f.ShellOnly }); i >= 0 {
		return strings.TrimSuffix(`"`+fields[i].Name+`":`+number, ":")
	}
	return phrase
}

// rewordHint also says where the advice is not a model's to follow.
func (c *call) rewordHint(hint string) string {
	if strings.HasPrefix(hint, "vera-browser ") {
		return "see the tool's fields; a shell would say: " + hint
	}
	hint = c.reword(hint)
	for _, f := range actions.ConfigFields() {
		if f.Flag != "" && strings.Contains(hint, "--"+f.Flag) {
			return hint + " (a setting of the server: ask the user, since a tool call cannot change it)"
		}
	}
	return hint
}

// reportInOwnWords is an action's report. Its delta is the page's own text, and stays as it is but for the line that says it is cut.
func (c *call) reportInOwnWords(report actions.ActionResult) string {
	whole := report.String()
	if before, after, found := strings.Cut(whole, report.Delta); found && report.Delta != "" {
		delta, cut, isCut := strings.Cut(report.Delta, "\n… ")
		if isCut {
			delta += "\n… " + c.inOwnWords(cut)
		}
		return c.inOwnWords(before) + delta + after
	}
	return c.inOwnWords(whole)
}
