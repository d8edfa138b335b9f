package interact

import "testing"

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
	} {
		if got := compareText(c.wanted, c.before, c.now); got != c.want {
			t.Errorf("%q in place of %q left %q: got %q, want %q", c.wanted, c.before, c.now, got, c.want)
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
