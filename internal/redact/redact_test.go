package redact

import (
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
)

func check(t *testing.T, mask func(string) string, cases map[string]string) {
	t.Helper()
	for in, want := range cases {
		if want == "" {
			want = in
		}
		if got := mask(in); got != want {
			t.Errorf("%s\n got %s\nwant %s", in, got, want)
		}
		if again := mask(want); again != want {
			t.Errorf("masking %s again gave %s", want, again)
		}
	}
}

func TestURL(t *testing.T) {
	check(t, URL, map[string]string{
		"http://a.test/api?page=7&access_token=abc":                    "http://a.test/api?page=7&access_token=***",
		"https://ada:p@ss@a.test/x":                                    "https://ada:***@a.test/x",
		"https://ghp_abc@a.test/":                                      "https://***@a.test/",
		"wss://a.test?apiKey=1#id_token=2&state=3":                     "wss://a.test?apiKey=***#id_token=***&state=3",
		"/cb?code=4/0AX4XfWh9z1&X-Amz-Signature=f":                     "/cb?code=***&X-Amz-Signature=***",
		"/in?next=%2Fa%3Ftoken%3Dabc":                                  "/in?next=%2Fa%3Ftoken%3D***",
		"/in?next=/a?token=abc&b=1":                                    "/in?next=/a?token=***&b=1",
		"/a;jsessionid=F00?user%5Bpassword%5D=x":                       "/a;jsessionid=***",
		"/a?user%5Bpassword%5D=x":                                      "/a?user%5Bpassword%5D=***",
		"/a?code=US&key=price&author=ada&max_tokens=9&token_type=x&q=": "",
		"http://localhost:5173/@vite/client?token=":                    "",
	})
}

func TestText(t *testing.T) {
	check(t, Text, map[string]string{
		"cannot open http://a.test/?token=abc: refused": "cannot open http://a.test/?token=***: refused",
		`[in](/a?sig=abc) and "/b?pwd=x", then a=b`:     `[in](/a?sig=***) and "/b?pwd=***", then a=b`,
		`write to a@b.test; password: "is prose here"`:  "",
	})
}

func TestHeader(t *testing.T) {
	check(t, func(line string) string {
		name, value, _ := strings.Cut(line, ": ")
		return name + ": " + Masker{}.Header(name, value)
	}, map[string]string{
		"Cookie: a=1; b=2=3":                     "Cookie: a=***; b=***",
		"set-cookie: a=1; Path=/\nb=2":           "set-cookie: a=***; Path=/\nb=***",
		"Authorization: Bearer abc":              "Authorization: Bearer ***",
		"Proxy-Authorization: abc":               "Proxy-Authorization: ***",
		"X-API-Key: abc":                         "X-API-Key: ***",
		"Referer: http://a.test/?token=1":        "Referer: http://a.test/?token=***",
		"Access-Control-Allow-Credentials: true": "",
		`WWW-Authenticate: Basic realm="staff"`:  "",
	})
}

func TestBody(t *testing.T) {
	check(t, func(typed string) string {
		kind, body, _ := strings.Cut(typed, " ")
		return kind + " " + Masker{}.Body(kind, body)
	}, map[string]string{
		`json {"user":"ada","password":"a\"b","pin":1234}`:  `json {"user":"ada","password":"***","pin":"***"}`,
		`json {"a":{"refreshToken": "cut sho`:               `json {"a":{"refreshToken": "***"`,
		`json {"a":"{\"secret\":\"x\"}"}`:                   `json {"a":"{\"secret\":\"***\"}"}`,
		`json {"code":"not_found","token":null}`:            "",
		"form password=a+b&user=ada":                        "form password=***&user=ada",
		"multipart/form-data x; name=\"pass\"\r\n\r\nb\r\n": "multipart/form-data x; name=\"pass\"\r\n\r\n***\r\n",
		`html <input name="csrf_token" value="abc">`:        `html <input name="csrf_token" value="***">`,
		"xml <user>ada</user><password>x</password>":        "xml <user>ada</user><password>***</password>",
		"text sent Bearer abcdef0123456789 {token: 'x'}":    "text sent Bearer *** {token: '***'}",
	})
}

func TestRevealChangesNothing(t *testing.T) {
	const secret = `http://a:b@c/?token=1 {"password":"x"}`
	m := Masker{Reveal: true}
	for _, got := range []string{m.URL(secret), m.Text(secret), m.Data(secret), m.Body("", secret), m.Header("Cookie", secret), m.Secret(secret)} {
		if got != secret {
			t.Errorf("got %s", got)
		}
	}
}

func TestAnySecretValueIsMasked(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune(`ab1 &=?#;"'\/%+:é{}`)
	for range 500 {
		var secret strings.Builder
		secret.WriteString("ZZ")
		for range random.IntN(12) {
			secret.WriteString(string(alphabet[random.IntN(len(alphabet))]))
		}
		secret.WriteString("ZZ")
		encoded, _ := json.Marshal(map[string]string{"password": secret.String(), "user": "ada"})
		form := url.Values{"password": {secret.String()}, "user": {"ada"}}.Encode()
		body := Masker{}.Body("application/json", string(encoded))
		if !json.Valid([]byte(body)) {
			t.Fatalf("%s is no longer JSON", body)
		}
		for _, got := range []string{body, URL("/?" + form), Text("see /?" + form + "."), Masker{}.Body("", form)} {
			if strings.Contains(got, "ZZ") || !strings.Contains(got, "ada") {
				t.Fatalf("%q gave %s", secret.String(), got)
			}
		}
	}
}

func FuzzMasker(f *testing.F) {
	f.Add(`http://a:b@c/?token=1&n=%3Fsig%3D2 {"password":"x`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, got := range []string{URL(text), Text(text), Masker{}.Body("", text), Masker{}.Header("Set-Cookie", text)} {
			if got != text && !strings.Contains(got, Mask) {
				t.Errorf("%q became %q with nothing masked", text, got)
			}
		}
	})
}
