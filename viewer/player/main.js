document.body.append("The replay is on its way.");
