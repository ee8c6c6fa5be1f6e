package explore

// Part is one of several shares of a fuzz's runs. They are dealt out in turn, so that no part has to know how far a
// fuzz with a time limit will get.
type Part struct {
	Index int `json:"index"`
	Of    int `json:"of"`
}

// Whole is the only part of a fuzz that is not split.
var Whole = Part{Index: 0, Of: 1}

// dealtAtOnce gives each part the same share of comparisons, which are slow.
const dealtAtOnce = comparedEvery

// Runs returns how many of a fuzz's runs fall to the part.
func (p Part) Runs(ofAll int) int {
	round := dealtAtOnce * p.Of
	return ofAll/round*dealtAtOnce + min(max(ofAll%round-p.Index*dealtAtOnce, 0), dealtAtOnce)
}

// run returns the place of the part's i-th run among all.
func (p Part) run(i int) int {
	return (i/dealtAtOnce*p.Of+p.Index)*dealtAtOnce + i%dealtAtOnce
}
