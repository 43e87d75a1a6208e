package experts

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"

	"harrier/formats/table"
	"harrier/internal/shared"
)

// publishedFit is a two-regime model from Stata's manual or Hamilton (1989).
type publishedFit struct {
	Name, File, Column         string
	P00, P10, Loglik           float64
	Const, Lag1, Sigma, Mu, AR []float64
}

func publishedFits(t *testing.T) (fits []publishedFit) {
	text, err := os.ReadFile(shared.Path(t, "data/regimes/published_fits.json"))
	if err == nil {
		err = json.Unmarshal(text, &fits)
	}
	if err != nil || len(fits) != 4 {
		t.Fatalf("%d fits: %v", len(fits), err)
	}
	return fits
}

func column(t *testing.T, file, name string) []float64 {
	in, err := os.Open(shared.Path(t, "data/regimes/"+file))
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	read, err := table.Read(in, name)
	if err != nil {
		t.Fatal(err)
	}
	return read.Column(0)
}

// mixture gives the fit as linear experts on the lags. Hamilton's model depends
// on the last five regimes, so each run of five is a context, a bit for each.
func (f publishedFit) mixture(t *testing.T) (Mixture, Data) {
	lags := max(len(f.AR), len(f.Lag1)/2)
	contexts := 2 << len(f.AR)
	m := Mixture{Panel: Panel{Form: Linear{lags}}, Gate: grid(contexts, contexts)}
	for c := range contexts {
		now := c & 1
		toFirst := []float64{f.P00, f.P10}[now]
		m.Gate[c][c<<1%contexts], m.Gate[c][c<<1%contexts+1] = toFirst, 1-toFirst
		var weights []float64
		switch {
		case f.AR != nil:
			weights = append([]float64{f.Mu[now]}, f.AR...)
			for k, a := range f.AR {
				weights[0] -= a * f.Mu[c>>(k+1)&1]
			}
		case f.Lag1 != nil:
			weights = []float64{f.Const[now], f.Lag1[now]}
		default:
			weights = []float64{f.Const[now]}
		}
		m.Members = append(m.Members, Member{Weights: weights, Variance: f.Sigma[now] * f.Sigma[now]})
	}
	y := column(t, f.File, f.Column)
	d := Data{X: grid(len(y)-lags, lags), Y: y[lags:]}
	for row, x := range d.X {
		for k := range x {
			x[k] = y[row+lags-1-k]
		}
	}
	return m, d
}

func TestTheGateGivesThePublishedLikelihoods(t *testing.T) {
	for _, f := range publishedFits(t) {
		m, d := f.mixture(t)
		if got := m.Fit(d, 0).LogLikelihood; !(math.Abs(got-f.Loglik) < 1e-3) {
			t.Errorf("%s: %v, published %v", f.Name, got, f.Loglik)
		}
	}
}

func TestTheGateGivesStatasProbabilities(t *testing.T) {
	m, d := publishedFits(t)[0].mixture(t)
	pass := m.Fit(d, 0)
	for name, got := range map[string][][]float64{"const_p1": pass.Prior, "const_sm1": pass.Share} {
		for row, want := range column(t, "stata_results_predict_fedfunds.csv", name) {
			if !(math.Abs(got[row][0]-want) < 1e-5) {
				t.Fatalf("%s, row %d: %v, Stata has %v", name, row, got[row][0], want)
			}
		}
	}
}

// Our experts have variances of their own, so they can do better than a published fit with one.
func TestEMFromScratchReachesThePublishedFit(t *testing.T) {
	f := publishedFits(t)[0]
	published, d := f.mixture(t)
	m := Mixture{Panel: Panel{Form: published.Form, Members: []Member{{[]float64{0}, 1}}}, Gate: NewMarkov(1)}
	if !m.Grow(d, m.Fit(d, 5)) {
		t.Fatal("no second regime was found")
	}
	pass := m.Fit(d, 50)
	means := []float64{m.Members[0].Weights[0], m.Members[1].Weights[0]}
	if pass.LogLikelihood < f.Loglik || math.Abs(floats.Min(means)-f.Const[0]) > 0.5 || math.Abs(floats.Max(means)-f.Const[1]) > 1 {
		t.Errorf("log-likelihood %v and means %v, published %v and %v", pass.LogLikelihood, means, f.Loglik, f.Const)
	}
}
