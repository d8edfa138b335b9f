package actions

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"

	verabrowser "github.com/vera-browser/vera-browser"
	"github.com/vera-browser/vera-browser/presets"
)

type presetList []presets.Device

func (devices presetList) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tCSS SIZE\tRATIO\tPNG\tBROWSER")
	for _, d := range devices {
		width, height := d.Pixels()
		more := ""
		if d.Mobile {
			more += ", mobile, touch"
		}
		if d.Alias != "" {
			more += "; also called " + d.Alias
		}
		_, _ = fmt.Fprintf(table, "%s\t%dx%d\t%g\t%dx%d\t%s%s\n", d.Name, d.Width, d.Height, d.Ratio, width, height, d.Platform, more)
	}
	_ = table.Flush()
	return text.String() + "WxH and WxH@RATIO are desktop browsers of that size. The default is " + presets.Default().Name + "."
}

func presetsOp() declaration[struct{}, presetList] {
	return declaration[struct{}, presetList]{
		Spec:   Spec{Name: "presets", Aliases: []string{"devices"}, Group: "Operate", Scope: NoSession, ReadOnly: true, Summary: "List the devices that --viewport takes"},
		handle: func(context.Context, *call, *struct{}) (presetList, error) { return presets.Devices(), nil },
	}
}

type skillText string

func (text skillText) String() string { return strings.TrimSuffix(string(text), "\n") }

func skillOp() declaration[struct{}, skillText] {
	return declaration[struct{}, skillText]{
		Spec:   Spec{Name: "skill", Group: "Operate", Scope: NoSession, ReadOnly: true, ShellOnly: true, Summary: "Print the SKILL.md that teaches an agent this tool"},
		handle: func(context.Context, *call, *struct{}) (skillText, error) { return skillText(verabrowser.Skill), nil },
	}
}
