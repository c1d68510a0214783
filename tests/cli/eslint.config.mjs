// For the three.js adapter and the tests' scripts.
import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {files: ['formats/**'], languageOptions: {globals: globals.browser}},
  {files: ['tests/**'], languageOptions: {globals: globals.node}},
];
