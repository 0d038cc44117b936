module slipway/jujud

go 1.25
