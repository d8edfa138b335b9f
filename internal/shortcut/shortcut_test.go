package shortcut

import (
	"bytes"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func randomText(random *rand.Rand, alphabet string) string {
	text := make([]byte, random.IntN(90))
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

func TestLinesAndAnswersSurviveTheWire(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const noNUL = "\n -0123a\xff"
	for range 300 {
		line := Line{Origin: randomText(random, noNUL), Dir: randomText(random, noNUL), Args: []string{randomText(random, noNUL), ""}}
		_, fields, _ := bytes.Cut(line.Encode(), []byte("\n"))
		if got, ok := DecodeLine(fields); !ok || got.Origin != line.Origin || got.Dir != line.Dir || !slices.Equal(got.Args, line.Args) {
			t.Fatalf("%q came back as %q", line, got)
		}
		answer := Answer{Status: random.IntN(3), Stdout: []byte(randomText(random, noNUL+"\x00")), Stderr: []byte(randomText(random, noNUL))}
		sent := slices.Concat(answer.Encode()...)
		if got, whole := DecodeAnswer(sent); !whole || got.Declined || got.Status != answer.Status || !bytes.Equal(got.Stdout, answer.Stdout) || !bytes.Equal(got.Stderr, answer.Stderr) {
			t.Fatalf("%v came back as %v", answer, got)
		}
		for size := range sent {
			if _, whole := DecodeAnswer(sent[:size]); whole {
				t.Fatalf("%d bytes of %q pass for all of it", size, sent)
			}
		}
	}
	if got, whole := DecodeAnswer(slices.Concat(Answer{Declined: true}.Encode()...)); !whole || !got.Declined {
		t.Errorf("a refusal came back as %v", got)
	}
}

func TestNothingHoldsUpItsInitialisation(t *testing.T) {
	imports, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, late := range []string{"os", "time", "unicode"} {
		if slices.Contains(strings.Fields(string(imports)), late) {
			t.Errorf("it imports %s, which is initialised after most of the program", late)
		}
	}
}
