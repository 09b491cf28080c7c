package trainer

import (
	"context"
	"errors"
	"io"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer/tensor"
)

// Stream is input of any length to parse in bounded memory.
type Stream struct {
	Name    string                          // of the input, for faults
	Next    func() (conllu.Sentence, error) // io.EOF after the last sentence
	Deliver func([]conllu.Sentence) error   // gets the parsed sentences, in their order
	Options ParseOptions
	// Devices work in parallel. Each is opened when there is first work for it.
	Devices []func() (tensor.Device, error)
}

const (
	chunkWords = 6000
	readAhead  = 1024 // sentences
)

type chunk struct {
	sentences []conllu.Sentence
	parsed    chan error
}

// ParseStream never waits for more input before it delivers what it has. If the input has a fault, it delivers the
// sentences before it. A call of Next that is still waiting is left behind.
func (m *Model) ParseStream(ctx context.Context, s Stream) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	sentences, readError := make(chan conllu.Sentence, readAhead), make(chan error, 1)
	go func() {
		defer close(sentences)
		readError <- m.read(ctx, s, sentences)
	}()
	work, inOrder := make(chan chunk), make(chan chunk, len(s.Devices))
	go gather(ctx, sentences, work, inOrder)
	for _, open := range s.Devices {
		go m.serve(open, s.Options, work)
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case c, more := <-inOrder:
			if !more && ctx.Err() != nil {
				return ctx.Err()
			}
			if !more {
				return <-readError
			}
			if err := <-c.parsed; err != nil {
				return err
			}
			if err := s.Deliver(c.sentences); err != nil {
				return err
			}
		}
	}
}

func (m *Model) read(ctx context.Context, s Stream, sentences chan<- conllu.Sentence) error {
	for {
		sentence, err := s.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = m.checkInput(&sentence, s.Name)
		}
		if err != nil {
			return err
		}
		select {
		case sentences <- sentence:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// gather fills a chunk for as long as sentences are waiting, or no device is free to take it.
func gather(ctx context.Context, sentences <-chan conllu.Sentence, work, inOrder chan<- chunk) {
	defer close(work)
	defer close(inOrder)
	c, words := chunk{parsed: make(chan error, 1)}, 0
	for sentences != nil || len(c.sentences) > 0 {
		input, output := sentences, work
		if words >= chunkWords {
			input = nil
		}
		if len(c.sentences) == 0 || len(input) > 0 {
			output = nil
		}
		select {
		case <-ctx.Done():
			return
		case s, more := <-input:
			if !more {
				sentences = nil
				continue
			}
			c.sentences, words = append(c.sentences, s), words+len(s.Words)
		case output <- c:
			select {
			case inOrder <- c:
			case <-ctx.Done():
			}
			c, words = chunk{parsed: make(chan error, 1)}, 0
		}
	}
}

func (m *Model) serve(open func() (tensor.Device, error), o ParseOptions, work <-chan chunk) {
	c, more := <-work
	if !more {
		return
	}
	device, err := open()
	if err != nil {
		c.parsed <- err
		return
	}
	defer device.Close()
	parser, err := NewParser(m, device)
	if err != nil {
		c.parsed <- err
		return
	}
	defer parser.Close()
	for ; more; c, more = <-work {
		c.parsed <- parser.Parse(c.sentences, o)
	}
}
