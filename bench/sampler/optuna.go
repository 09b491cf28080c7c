package main

import (
	_ "embed"
	"encoding/json"
	"io"
	"math"
	"os"
	"os/exec"

	"github.com/parsetune/parsetune/search"
)

//go:embed peer.py
var peerScript string

// optuna is one Python process, started when first needed, that proposes points. The surfaces stay in Go.
type optuna struct {
	python  string
	process *exec.Cmd
	input   io.WriteCloser
	output  *json.Decoder
}

type request struct {
	Sampler string       `json:"sampler"`
	Seed    uint64       `json:"seed"`
	Trials  int          `json:"trials"`
	Space   []dimension  `json:"space"`
	First   search.Point `json:"first"`
}

func (o *optuna) sampler(name string) func(problem, uint64, func(search.Point) float64) ([]search.Point, error) {
	return func(p problem, seed uint64, observe func(search.Point) float64) ([]search.Point, error) {
		if o.process == nil {
			if err := o.start(); err != nil {
				return nil, err
			}
		}
		send := json.NewEncoder(o.input)
		err := send.Encode(request{name, seed, lastCheckpoint(), p.space, p.first})
		for n := 0; n < lastCheckpoint() && err == nil; n++ {
			var point search.Point
			if err := o.output.Decode(&point); err != nil {
				return nil, err
			}
			if score := observe(point); math.IsNaN(score) {
				err = send.Encode(nil)
			} else {
				err = send.Encode(score)
			}
		}
		return nil, err
	}
}

func (o *optuna) start() (err error) {
	o.process = exec.Command(o.python, "-W", "ignore", "-c", peerScript)
	o.process.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1")
	o.process.Stderr = os.Stderr
	if o.input, err = o.process.StdinPipe(); err != nil {
		return err
	}
	output, err := o.process.StdoutPipe()
	if err != nil {
		return err
	}
	o.output = json.NewDecoder(output)
	return o.process.Start()
}

func (o *optuna) stop() {
	if o.process != nil {
		_ = o.input.Close()
		_ = o.process.Wait() // it has given every answer
	}
}
