package report

import (
	"encoding/xml"
	"io"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	Seconds float64    `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a test case for each run.
func JUnit(w io.Writer, runs []Run) error {
	suite := junitSuite{Name: "simrun", Tests: len(runs)}
	for i := range runs {
		run := &runs[i]
		c := junitCase{Class: "simrun", Name: run.Name, Seconds: float64(int(run.WallMillis)) / 1000}
		if run.Failed() {
			suite.Failures++
			c.Failure = &junitNote{run.Failure, run.Replay}
		} else if !run.Passed {
			suite.Skipped++
			c.Skipped = &junitNote{Message: run.Skipped}
		}
		suite.Cases = append(suite.Cases, c)
	}
	encoded, err := xml.MarshalIndent(suite, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(encoded)+"\n")
	}
	return err
}
