package presets

import (
	"strconv"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
)

const millimetresPerInch = 25.4

// Paper is a sheet's size in inches.
type Paper struct {
	Name   string  `json:"name"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Papers returns the named sizes, upright. The first is the default.
func Papers() []Paper {
	iso := func(name string, width, height float64) Paper {
		return Paper{name, width / millimetresPerInch, height / millimetresPerInch}
	}
	return []Paper{
		{"Letter", 8.5, 11}, {"Legal", 8.5, 14}, {"Tabloid", 11, 17}, {"Ledger", 17, 11},
		iso("A0", 841, 1189), iso("A1", 594, 841), iso("A2", 420, 594), iso("A3", 297, 420),
		iso("A4", 210, 297), iso("A5", 148, 210), iso("A6", 105, 148),
	}
}

// LookupPaper returns the paper of that name, or of a size such as 100x150mm or 4inx6in.
func LookupPaper(name string) (Paper, error) {
	var names []string
	for _, paper := range Papers() {
		if strings.EqualFold(paper.Name, strings.TrimSpace(name)) {
			return paper, nil
		}
		names = append(names, paper.Name)
	}
	// The x of px is no separator.
	size := strings.NewReplacer("px", "px", "x", "*", "×", "*", " ", "").Replace(strings.ToLower(name))
	first, second, _ := strings.Cut(size, "*")
	if unit := strings.TrimLeft(second, "0123456789."); strings.TrimLeft(first, "0123456789.") == "" {
		first += unit
	}
	width, widthKnown := Inches(first)
	height, heightKnown := Inches(second)
	if !widthKnown || !heightKnown || min(width, height) < 1 {
		return Paper{}, fault.New(fault.Usage, "unknown paper %.60q", name).
			WithHint("use %s, or a size from 1 to 200 inches a side, such as 100x150mm or 4x6in", strings.Join(names, ", "))
	}
	return Paper{name, width, height}, nil
}

// Inches reads a length of up to 200 inches, which is the most for a PDF page, in mm, cm, in, pt or px. Zero needs no unit.
func Inches(length string) (inches float64, ok bool) {
	length = strings.ToLower(strings.TrimSpace(length))
	for unit, perInch := range map[string]float64{"mm": millimetresPerInch, "cm": millimetresPerInch / 10, "in": 1, "pt": 72, "px": 96} {
		if number, found := strings.CutSuffix(length, unit); found {
			value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
			return value / perInch, err == nil && value >= 0 && value/perInch <= 200
		}
	}
	return 0, length == "0"
}
