package plugin

import "testing"

func TestUnknownNameListsTheChoices(t *testing.T) {
	r := NewRegistry[int]("reward")
	r.Register("shannon", 2)
	r.Register("coverage", 1)
	if got, err := r.Get("Shannon"); got != 2 || err != nil {
		t.Errorf("Get(Shannon) = %v, %v", got, err)
	}
	_, err := r.Get("shanon")
	if want := `unknown reward "shanon": choose one of coverage, shannon`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
