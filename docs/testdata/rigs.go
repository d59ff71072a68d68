package given

var heroShapes rig.Baked
