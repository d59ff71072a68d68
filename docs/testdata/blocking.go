package given

var teams *gait.Trait[struct{ Team uint8 }]
