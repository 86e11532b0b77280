city: {size: 300}
