package snapshot

import (
	"os"
	"testing"

	"github.com/vera-browser/vera-browser/internal/browsertest"
	"github.com/vera-browser/vera-browser/internal/target"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

func planOf(t testing.TB, source string) target.Plan {
	t.Helper()
	plan, err := target.Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}
