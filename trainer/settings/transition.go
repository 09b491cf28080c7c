package settings

// Transition is the settings of the transition engine.
type Transition struct{}

var transitionKeys []Key
