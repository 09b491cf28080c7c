package svm

import "slices"

// Duals are the dual variables. Each instance shares out one unit among the classes, and
// alpha[class] = C × ((1 if class is its own) − share[class]). Most keep all of it for their own class, and take no room.
type Duals struct {
	class    []int32
	c        float32
	at       []int32 // each instance's place in supports, or 0
	supports []support
}

// maxSupport makes a support one cache line. The rare instance that would spread wider stops there.
const maxSupport = 10

// support lists the classes that have a share.
type support struct {
	shares  [maxSupport]float32
	classes [maxSupport]uint16
	size    int32
}

// Bytes is the memory that the duals take.
func (d *Duals) Bytes() int { return 4*len(d.at) + 64*len(d.supports) }

// Each calls visit with every alpha of an instance that is not zero.
func (d *Duals) Each(instance int, visit func(class int, alpha float32)) {
	s := &d.supports[d.at[instance]]
	var givenAway float32
	for k, class := range s.classes[:s.size] {
		if int32(class) != d.class[instance] && s.shares[k] > 0 {
			givenAway += s.shares[k]
			visit(int(class), -d.c*s.shares[k])
		}
	}
	if givenAway > 0 {
		visit(int(d.class[instance]), d.c*givenAway)
	}
}

func (d *Duals) open(instance int32) {
	d.at[instance] = int32(len(d.supports))
	d.supports = append(d.supports, support{shares: [maxSupport]float32{1}, classes: [maxSupport]uint16{uint16(d.class[instance])}, size: 1})
}

func (d *Duals) of(instance int32) *support { return &d.supports[d.at[instance]] }

// violation is how far the shares are from optimal: at the optimum, only classes with the highest gradient have any.
func (s *support) violation(gradient []float32) float32 {
	highest, lowest := float32(-1e30), float32(1e30)
	for k, class := range s.classes[:s.size] {
		if highest = max(highest, gradient[class]); s.shares[k] > 0 {
			lowest = min(lowest, gradient[class])
		}
	}
	return highest - lowest
}

func (s *support) include(class uint16) {
	if s.size < maxSupport && !slices.Contains(s.classes[:s.size], class) {
		s.classes[s.size], s.shares[s.size] = class, 0
		s.size++
	}
}

// descend takes a step along gradient and projects the shares back onto the simplex (Michelot 1986).
func (s *support) descend(gradient []float32, step float32) {
	shares := s.shares[:s.size]
	origin := gradient[s.classes[0]] // any origin gives the same projection; this one keeps precision when C is small
	for k := range shares {
		shares[k] += step * (gradient[s.classes[k]] - origin)
	}
	floor := float32(-1e30)
	for above := len(shares) + 1; ; {
		var sum float32
		count := 0
		for _, share := range shares {
			if share > floor {
				sum += share
				count++
			}
		}
		if count >= above {
			break
		}
		above, floor = count, (sum-1)/float32(count)
	}
	for k := range shares {
		shares[k] = max(0, shares[k]-floor)
	}
}

func (s *support) dropZeros() {
	var kept int32
	for k, share := range s.shares[:s.size] {
		if share > 0 {
			s.classes[kept], s.shares[kept] = s.classes[k], share
			kept++
		}
	}
	s.size = kept
}
