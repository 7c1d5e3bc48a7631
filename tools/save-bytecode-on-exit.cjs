process.on('exit', () => process.mainModule.exports.saveBytecode());
