package measure

import (
	"testing"

	"romgraft/internal/verify/stats"
)

func TestMeansKeepTheDigitsThatMatter(t *testing.T) {
	for _, c := range []struct {
		value, half float64
		want        string
	}{{6.5, 19, "6.5"}, {0.5, 6.4, "0.50"}, {7, 19, "7"}, {123.456, 20, "123"}, {123.456, 0.2, "123.46"}} {
		e := &stats.Estimate{Value: c.value, Interval: &stats.Interval{Low: c.value - c.half, High: c.value + c.half}}
		if got := styleOf(Metric{Kind: Mean, Builds: []Figure{{Estimate: e}}}).cells(e, false)[0]; got != c.want {
			t.Errorf("%v ± %v is %s", c.value, c.half, got)
		}
	}
}
