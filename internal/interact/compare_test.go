package interact

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestWhatAPageMadeOfAText(t *testing.T) {
	for _, c := range []struct {
		wanted, before, now string
		want                comparison
	}{
		{"Ada", "Ada", "Ada", same},
		{"", "old", "", same},
		{"4242424242424242", "", "4242 4242 4242 4242", reformatted},
		{"5551234567", "", "+1 (555) 123-4567", reformatted},
		{"5551234567", "+1 (___) ___-____", "+1 (555) 123-4567", reformatted},
		{"oslo", "OSLO", "OSLO", reformatted},
		{"1234.5", "", "$1,234.50", reformatted},
		{"1234.5", "", "1.234,50 €", reformatted},
		{"1234", "", "12.34", reformatted},
		{"3.14159", "", "3.14", reformatted},
		{"2031-03-09", "", "Mar 9, 2031", reformatted},
		{"March 9, 2031", "", "03/09/31", reformatted},
		{"3/9/31", "", "9. März 2031", reformatted},
		{"17:45:00", "", "5:45 PM", reformatted},
		{"Ada Lovelace", "", "Lovelace, Ada", reformatted},
		{"Straße", "", "STRASSE", reformatted},
		{"+47 2233 4455 6", "", "22 33 44 55 6", reformatted},
		{"07700 900123", "", "+44 7700 900123", reformatted},
		{"https://shop.test", "", "shop.test", reformatted},
		{"12", "", "12 kg", reformatted},
		{"", "12/34", "__/__", reformatted},
		{"", "5", "0", reformatted},
		{"new", "old", "old", undone},
		{"new", "old", "", undone},
		{"abc", "", "(___) ___", undone},
		{"", "old", "old", undone},
		{"!", "", "", undone},
		{"abcdef", "", "abc", cut},
		{"42424242424242429", "", "4242 4242 4242 4242", cut},
		{"new", "old", "oldnew", keptOld},
		{"new", "old", "new\nold", keptOld},
		{"50", "", "10", altered},
		{"100", "", "10", altered},
		{"10.5", "", "10", reformatted},
		{"1.5", "", "15", altered},
		{"-5", "", "5", altered},
		{"", "5", "1", altered},
		{"Ada", "", "Guest", altered},
		{"2031-03-09", "", "2031-01-01", altered},
		{"2031-03-09", "", "Apr 9, 2031", altered},
		{"09/03/2031", "", "09/03/2030", altered},
		{"17:45", "", "17:00", altered},
		{"17:00", "", "17:30", altered},
		{"R2 D2 unit", "", "R D unit", altered},
		{"ada@b.test", "", "adabtest", altered},
		{"José Müller", "", "Jos Mller", altered},
		{"abcdefgh", "", "efgh", altered},
		{"High Street 99", "", "Main Street 1", altered},
	} {
		if got := compareText(c.wanted, c.before, c.now); got != c.want {
			t.Errorf("%q in place of %q left %q: got %q, want %q", c.wanted, c.before, c.now, got, c.want)
		}
	}
}

func TestTheDrawnPartOfALongText(t *testing.T) {
	const wanted = "if a:\n\tb()\nc()\nd()"
	for _, c := range []struct {
		shown       string
		drawn, fits bool
	}{{"\tb()\nc()", false, true}, {"b()\nc()", false, false}, {"\tb()\n\tc()", false, false}, {"    b()\nc()", true, true}, {"b())", true, false}} {
		if got := showsLines(control{Drawn: c.drawn}, wanted, control{Value: c.shown, Partial: true}); got != c.fits {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestURLPatterns(t *testing.T) {
	const url = "http://shop.test/orders/17?tab=items"
	for pattern, want := range map[string]bool{
		"/orders/": true, "orders/17?tab": true, "/cart": false, "**/orders/*": true, "**/shop.test/*": false, "*/orders/**": true,
		`/orders\/\d+/`: true, `/^orders/`: false, "/": true,
	} {
		if fits, err := ParseURLPattern(pattern); err != nil || fits(url) != want {
			t.Errorf("%q: want %v, got the opposite or %v", pattern, want, err)
		}
	}
	if _, err := ParseURLPattern("/(/"); err == nil {
		t.Error("a broken regular expression was taken")
	}
}

func FuzzParseURLPattern(f *testing.F) {
	for _, seed := range []string{"", "/", "//", "/[/", "**a*", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pattern string) {
		if fits, err := ParseURLPattern(pattern); err == nil && !isRegularExpression(pattern) && !fits("http://a.test/"+pattern) {
			t.Errorf("%q does not fit a URL that ends in it", pattern)
		}
	})
}

func TestATextThatHasLostAWordIsNeverItsOtherForm(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	stock := strings.Fields("oak élan 北京 ٣٤ 507 1999 Ⅷ ½ 👍 zinc")
	for range 500 {
		random.Shuffle(len(stock), func(i, j int) { stock[i], stock[j] = stock[j], stock[i] })
		words := stock[:2+random.IntN(5)]
		wanted, gone := strings.Join(words, " "), random.IntN(len(words))
		if now := strings.Join(slices.Delete(slices.Clone(words), gone, gone+1), " "); keepsAll(wanted, now) {
			t.Fatalf("%q passes for %q", now, wanted)
		}
		random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		if now := strings.Join(words, ", "); !keepsAll(wanted, now) {
			t.Fatalf("%q does not pass for %q", now, wanted)
		}
	}
}
