// Package maltxml reads and writes MaltParser's feature files and option files.
package maltxml

import (
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/parsetune/parsetune/analysis/conllu"
	"github.com/parsetune/parsetune/analysis/fault"
	"github.com/parsetune/parsetune/trainer/transition/feature"
)

type featureFile struct {
	XMLName xml.Name       `xml:"featuremodels"`
	Models  []featureModel `xml:"featuremodel"`
}

type featureModel struct {
	Name      string     `xml:"name,attr"`
	Features  []located  `xml:"feature"`
	Submodels []struct{} `xml:"submodel"`
}

// located is an element's text and the line that it is on.
type located struct {
	Text string `xml:",chardata"`
	line int
}

func (l *located) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	l.line, _ = d.InputPos()
	return d.DecodeElement(&l.Text, &start)
}

var conlluColumns = strings.NewReplacer("(CPOSTAG,", "(UPOSTAG,", "(POSTAG,", "(XPOSTAG,")

// FormatFeatures writes a feature file, with the column names of CoNLL-X or else of CoNLL-U.
func FormatFeatures(model feature.Model, conllx bool) []byte {
	written := featureModel{Name: "parsetune"}
	for _, text := range model {
		if !conllx {
			text = conlluColumns.Replace(text)
		}
		written.Features = append(written.Features, located{Text: text})
	}
	return format(featureFile{Models: []featureModel{written}})
}

// ReadFeatures reads a feature file, and reports every faulty feature by its line.
func ReadFeatures(path string) (feature.Model, error) {
	var file featureFile
	if err := read(path, &file); err != nil {
		return nil, err
	}
	if len(file.Models) != 1 || file.Models[0].Submodels != nil {
		return nil, &fault.Error{File: path, Cause: "this is not one plain feature model",
			Remedy: "keep one featuremodel element, with no submodel: one classifier chooses both the move and its label"}
	}
	var texts []string
	var faults conllu.Faults
	for _, element := range file.Models[0].Features {
		texts = append(texts, element.Text)
		if _, err := feature.Parse(element.Text); err != nil {
			faults.Add(fault.At(err, path, element.line))
		}
	}
	if faults.Listed != nil {
		return nil, &faults
	}
	model, err := feature.Parse(strings.Join(texts, ";"))
	if err != nil {
		return nil, fault.At(err, path, 0)
	}
	return model, nil
}

func format[T featureFile | optionFile](file T) []byte {
	text, _ := xml.MarshalIndent(file, "", "\t") // plain data cannot fail
	return slices.Concat([]byte(xml.Header), text, []byte("\n"))
}

const maxFileBytes = 1 << 20

func read[T featureFile | optionFile](path string, into *T) error {
	file, err := conllu.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	decoder := xml.NewDecoder(io.LimitReader(file, maxFileBytes))
	decoder.CharsetReader = func(name string, r io.Reader) (io.Reader, error) { return conllu.OpenText(r, path, name) }
	if err := decoder.Decode(into); err != nil {
		line, _ := decoder.InputPos()
		return &fault.Error{File: path, Line: line, Cause: "this is not MaltParser's XML: " + conllu.Printable(err.Error()),
			Remedy: "give --features a featuremodels file, and --options an experiment file, of at most 1 MB"}
	}
	return nil
}
