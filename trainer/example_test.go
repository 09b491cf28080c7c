package trainer_test

import (
	"fmt"
	"log"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/trainer"
	"github.com/parsetune/parsetune/trainer/tensor/cpu"
)

// The model here knows the invented language of the demo's synthetic sample.
func ExampleLoad() {
	model, err := trainer.Load("testdata/version1.model")
	if err != nil {
		log.Fatal(err)
	}
	device, err := cpu.Open(cpu.Options{})
	if err != nil {
		log.Fatal(err)
	}
	parser, err := trainer.NewParser(model, device)
	if err != nil {
		log.Fatal(err)
	}
	sentences := []conllu.Sentence{{Words: []conllu.Word{{Form: "Puto"}, {Form: "daskeshla"}, {Form: "baku"}, {Form: "."}}}}
	if err := parser.Parse(sentences, trainer.ParseOptions{}); err != nil {
		log.Fatal(err)
	}
	for _, w := range sentences[0].Words {
		fmt.Println(w.Form, w.UPOS, w.Head, w.Deprel)
	}
	// Output:
	// Puto NOUN 2 nsubj
	// daskeshla VERB 0 root
	// baku NOUN 2 obj
	// . PUNCT 2 punct
}
