export const docComment = (text: string): string => `/** ${text.replaceAll('*/', '*\\/')} */`;
