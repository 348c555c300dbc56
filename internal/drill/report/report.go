// Package report is the evidence that a drill leaves: JSON for scripts, and one self-contained HTML page for people.
package report

import (
	"encoding/json"
	"errors"
	"os"
	"time"
)

// Report is a whole drill. Its JSON is a contract with scripts.
type Report struct {
	Passed     bool      `json:"passed"` // every scenario ran, and none had a breach
	TargetsMet bool      `json:"targets_met"`
	Stopped    string    `json:"stopped,omitempty"` // why the drill ended early
	Started    time.Time `json:"started"`
	Finished   time.Time `json:"finished"`
	Settings   Settings  `json:"settings"`
	Machine    Machine   `json:"machine"`
	Results    []*Result `json:"scenarios"`
}

// Settings is how a drill was run. It holds no secret.
type Settings struct {
	Stage  string `json:"stage"`
	File   string `json:"config,omitempty"` // of a live venue
	Rate   int    `json:"rate"`
	Secure bool   `json:"secure"`
	Log    string `json:"log"`
	Etcd   string `json:"etcd"`
}

// New starts a report.
func New(settings Settings) *Report {
	return &Report{Passed: true, TargetsMet: true, Started: time.Now(), Settings: settings, Machine: ThisMachine()}
}

// Add adds a scenario that has been judged.
func (r *Report) Add(result *Result) {
	r.Results = append(r.Results, result)
	r.Passed, r.TargetsMet = r.Passed && result.Passed(), r.TargetsMet && !result.Time.Missed()
}

// Finish ends the report. stopped is why the drill ended early, if it did.
func (r *Report) Finish(stopped error) {
	if r.Finished = time.Now(); stopped != nil {
		r.Passed, r.Stopped = false, stopped.Error()
	}
}

// Write writes name.json and name.html.
func (r *Report) Write(name string) error {
	text, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	page, err := r.page()
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(name+".json", append(text, '\n'), 0o644), os.WriteFile(name+".html", page, 0o644))
}
