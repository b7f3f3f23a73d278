mod damage;
mod real;
mod writer;
mod written;
